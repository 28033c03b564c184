// `yuremono/debug`
export { DebugView, type DebugViewOptions } from "../babylon/debug/DebugView.js";
