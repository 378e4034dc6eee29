// Vitest loads its coverage provider through Vite, in the main process and in every worker, and
// perhaps in a context of its own. `process` leads from there to the adapter. A browser has none.
export default Object(globalThis.process)[Symbol.for("testsift.vitest")]?.(globalThis) ?? {};
