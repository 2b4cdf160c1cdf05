import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readNumber } from "../body/sysfs.ts";

const SENSORS = "/sys/class/hwmon";
/** A Pi's firmware slows it from here, and while its supply is low. The kernel is not told of the slowing itself. */
const SLOWS_AT_CELSIUS = 80;

export interface Vitals {
  readonly celsius: number;
  readonly isThrottled: boolean;
}

/** Undefined if there is no thermometer to read. */
export function readVitals(thermometer: string | undefined, sensors: string = SENSORS): Vitals | undefined {
  const thousandths = thermometer ? readNumber(thermometer) : undefined;
  if (thousandths === undefined) return undefined;
  const celsius = thousandths / 1000;
  return { celsius, isThrottled: celsius >= SLOWS_AT_CELSIUS || isSupplyLow(sensors) };
}

export function describeVitals(readings: readonly Vitals[]): string {
  const degrees = readings.map(({ celsius }) => Math.round(celsius)).sort((a, b) => a - b);
  const throttled = readings.filter(({ isThrottled }) => isThrottled).length;
  return `${degrees[0]} to ${degrees.at(-1)} °C, and throttled at ${throttled} of ${readings.length} readings`;
}

function isSupplyLow(sensors: string): boolean {
  return (existsSync(sensors) ? readdirSync(sensors) : [])
    .filter((sensor) => readNumber(join(sensors, sensor, "in0_lcrit_alarm")) === 1)
    .some((sensor) => readFileSync(join(sensors, sensor, "name"), "utf8").trim() === "rpi_volt");
}
