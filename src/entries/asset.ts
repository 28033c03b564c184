// The types of `yuremono/worker.js` and `yuremono/yuremono.wasm`. They are files to serve, and export nothing to apps.
export {};
