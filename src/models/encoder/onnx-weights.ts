import { PbfReader } from "pbf";

/** Field numbers from onnx.proto. */
const MODEL = { graph: 7 };
const GRAPH = { node: 1, initializer: 5 };
const NODE = { input: 1, name: 3 };
const TENSOR = { dims: 1, name: 8, rawData: 9 };

/** A row for each input and a column for each output. `bytes` is a view, so writing to it changes the model. */
export interface Matrix {
  dims: number[];
  bytes: Uint8Array;
}

interface Graph {
  readonly nodes: { name: string; inputs: string[] }[];
  readonly tensors: (Matrix & { name: string })[];
}

/** The weights of each linear layer in an ONNX file, by the layer's name in PyTorch. */
export function linearLayersOf(model: Uint8Array): Map<string, Matrix> {
  const graph: Graph = { nodes: [], tensors: [] };
  new PbfReader(model).readFields((field, _, reader) => {
    if (field === MODEL.graph) reader.readMessage(readGraph, graph);
  }, undefined);
  // The exporter leaves the weights nameless, and names the step that uses them: /encoder/layer.0/output/dense/MatMul.
  return new Map(
    graph.nodes.flatMap(({ name, inputs }) => {
      const weights = name.endsWith("/MatMul") && graph.tensors.find((tensor) => tensor.name === inputs[1]);
      return weights ? [[name.split("/").slice(1, -1).join("."), weights]] : [];
    }),
  );
}

function readGraph(field: number, { nodes, tensors }: Graph, reader: PbfReader): void {
  if (field === GRAPH.node) nodes.push(reader.readMessage(readNode, { name: "", inputs: [] }));
  if (field === GRAPH.initializer) {
    tensors.push(reader.readMessage(readTensor, { name: "", dims: [], bytes: new Uint8Array() }));
  }
}

function readNode(field: number, node: Graph["nodes"][number], reader: PbfReader): void {
  if (field === NODE.input) node.inputs.push(reader.readString());
  if (field === NODE.name) node.name = reader.readString();
}

function readTensor(field: number, tensor: Graph["tensors"][number], reader: PbfReader): void {
  if (field === TENSOR.dims) reader.readPackedVarint(tensor.dims);
  if (field === TENSOR.name) tensor.name = reader.readString();
  if (field === TENSOR.rawData) tensor.bytes = reader.readBytes();
}
