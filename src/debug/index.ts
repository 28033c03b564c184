// `yuremono/debug`
export { DebugView, type DebugViewOptions } from "./DebugView.js";
