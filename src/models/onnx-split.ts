import { PbfReader, PbfWriter } from "pbf";

/** Field numbers from onnx.proto. */
const MODEL = { graph: 7 };
const GRAPH = { node: 1, initializer: 5, input: 11, output: 12 };
const NODE = { input: 1, output: 2 };
const TENSOR = { name: 8 };
const VALUE = { name: 1, type: 2 };
const TYPE = { tensor: 1 };
const TENSOR_TYPE = { elements: 1, float: 1 };
const LENGTH_DELIMITED = 2;

/** A field of a protobuf message, as it was written, and its contents if it has a length. */
interface Field {
  readonly number: number;
  readonly whole: Uint8Array;
  readonly contents: Uint8Array;
}

interface Node {
  readonly field: Field;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
}

/**
 * Cuts an ONNX model in two, before the step that uses the weights named `weights`. The second half makes the model's
 * outputs. Its inputs are the first half's outputs, which must be floats, and the first of them is that step's.
 * Undefined if no step uses such weights.
 */
export function splitOnnx(model: Uint8Array, weights: string): [Uint8Array, Uint8Array] | undefined {
  const fields = fieldsOf(model);
  const graph = fields
    .filter(({ number }) => number === MODEL.graph)
    .flatMap(({ contents }) => fieldsOf(contents));
  const only = (wanted: number): Field[] => graph.filter(({ number }) => number === wanted);
  const nodes = only(GRAPH.node).map((field) => ({
    field,
    inputs: textsIn(field, NODE.input),
    outputs: textsIn(field, NODE.output),
  }));
  const second = secondHalf(nodes, weights);
  if (second.size === 0) return undefined;
  const first = nodes.filter((node) => !second.has(node));
  const madeFirst = new Set(first.flatMap(({ outputs }) => outputs));
  const between = [
    ...new Set([...second].flatMap(({ inputs }) => inputs).filter((name) => madeFirst.has(name))),
  ];

  const half = (steps: readonly Node[], ends: readonly Uint8Array[]): Uint8Array => {
    const used = new Set(steps.flatMap(({ inputs }) => inputs));
    const tensors = only(GRAPH.initializer).filter((tensor) => used.has(textsIn(tensor, TENSOR.name).join()));
    const parts = [...steps.map(({ field }) => field), ...tensors].map(({ whole }) => whole);
    const rest = fields.filter(({ number }) => number !== MODEL.graph).map(({ whole }) => whole);
    return Buffer.concat([...rest, asField(MODEL.graph, Buffer.concat([...parts, ...ends]))]);
  };
  const kept = (end: number): Uint8Array[] => only(end).map(({ whole }) => whole);
  const added = (end: number): Uint8Array[] => between.map((name) => asField(end, floatValue(name)));
  return [
    half(first, [...kept(GRAPH.input), ...added(GRAPH.output)]),
    half(
      nodes.filter((node) => second.has(node)),
      [...added(GRAPH.input), ...kept(GRAPH.output)],
    ),
  ];
}

/** All that depends on `weights`, and then the constants that it uses. A graph lists each step after those that it needs. */
function secondHalf(nodes: readonly Node[], weights: string): Set<Node> {
  const made = new Set([weights]);
  const half = new Set<Node>();
  for (const node of nodes) {
    if (!node.inputs.some((name) => made.has(name))) continue;
    half.add(node);
    for (const name of node.outputs) made.add(name);
  }
  const used = new Set([...half].flatMap(({ inputs }) => inputs));
  const constants = nodes.filter(
    ({ inputs, outputs }) => inputs.length === 0 && outputs.some((name) => used.has(name)),
  );
  return new Set([...half, ...constants]);
}

function fieldsOf(message: Uint8Array): Field[] {
  const [reader, fields] = [new PbfReader(message), [] as Field[]];
  while (reader.pos < message.length) {
    const [start, tag] = [reader.pos, reader.readVarint()];
    const hasLength = (tag & 7) === LENGTH_DELIMITED;
    if (!hasLength) reader.skip(tag);
    const contents = hasLength ? reader.readBytes() : new Uint8Array();
    fields.push({ number: tag >> 3, whole: message.subarray(start, reader.pos), contents });
  }
  return fields;
}

function textsIn({ contents }: Field, wanted: number): string[] {
  return fieldsOf(contents).flatMap((field) =>
    field.number === wanted ? Buffer.from(field.contents).toString() : [],
  );
}

function asField(number: number, contents: Uint8Array): Uint8Array {
  const header = new PbfWriter();
  header.writeTag(number, LENGTH_DELIMITED);
  header.writeVarint(contents.length);
  return Buffer.concat([header.finish(), contents]);
}

/** Of any shape. */
function floatValue(name: string): Uint8Array {
  const tensor = new PbfWriter();
  tensor.writeVarintField(TENSOR_TYPE.elements, TENSOR_TYPE.float);
  return Buffer.concat([
    asField(VALUE.name, Buffer.from(name)),
    asField(VALUE.type, asField(TYPE.tensor, tensor.finish())),
  ]);
}
