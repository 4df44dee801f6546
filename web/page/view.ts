// Written by `cargo test --lib the_page_has_these_types` from src/live/view.rs.

export type ControlView = {
/**
 * Its name, label or key, by which requests know it.
 */
label: string,
/**
 * Most are empty.
 */
caption: string, } & ({ "kind": "slider", value: number,
/**
 * The least, the most and the step.
 */
range: [number, number, number],
/**
 * Says so if the value is outside the range.
 */
warning: string | null, } | { "kind": "switch", isOn: boolean, } | { "kind": "chooser", chosen: number | null, choices: Array<string>, } | { "kind": "input", text: string, } | { "kind": "button", isForever: boolean, isOn: boolean, } | { "kind": "key",
/**
 * The code that it runs.
 */
action: string, } | { "kind": "monitor", text: string,
/**
 * All digits, or why there is no value.
 */
detail: string, } | { "kind": "chart", chart: ChartView, });

export type ChartView = { x: AxisView, y: AxisView, pens: Array<PenView>,
/**
 * Where zero is, from which bars rise.
 */
ground: number,
/**
 * Where the future begins, if the run has gone back.
 */
future: number | null, failure: string | null, };

export type AxisView = { label: string, ticks: Array<[number, string]>, };

export type PenView = {
/**
 * A pen without one is not in the legend.
 */
name: string,
/**
 * In the light theme and in the dark one.
 */
colors: [[number, number, number], [number, number, number]],
/**
 * A bar's width is in the square's units too.
 */
style: Style, points: Array<[number, number]>,
/**
 * Its present value, if it is a line.
 */
value: string, };

export type Style = { "kind": "line" } | { "kind": "bars", width: number, } | { "kind": "points" };

export type Readout = { at: number, text: string,
/**
 * For each pen. It is empty for one that has no point there.
 */
values: Array<string>, };

export type Inspection = { title: string, canFollow: boolean, fields: Array<FieldView>,
/**
 * That the agent is gone, or why the last edit was not made.
 */
remark: string | null, };

export type FieldView = { name: string,
/**
 * Short, or by name.
 */
shown: string,
/**
 * As it would be typed.
 */
text: string, isEditable: boolean, color: [number, number, number] | null, };

export type Place = { file: number, line: number, };

export type Tuning = {
/**
 * In digits, since JavaScript's numbers are too short for it.
 */
seed: string,
/**
 * The names of sliders, switches and choosers, with their values as `print` spells them.
 */
settings: Array<[string, string]>,
/**
 * A size in place of the declared one.
 */
world: [number, number] | null,
/**
 * An order in place of the declared one.
 */
turns: string | null, };
