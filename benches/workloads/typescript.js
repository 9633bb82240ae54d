// Transpiles TypeScript to ES5. Run after lib/typescript.js (npm typescript 5.4.5).
var source = "";
for (var i = 0; i < 12; i++) {
  source += `
    export interface Row${i}<T> { id: number; value?: T; tags: readonly string[] }
    export enum State${i} { Open, Closed = ${i + 2} }
    export class Store${i}<T> extends Base implements Iterable<T> {
      private rows = new Map<number, Row${i}<T>>();
      constructor(public readonly name: string, ...rest: unknown[]) { super(...rest); }
      async load({ id, tags = [] }: Row${i}<T>): Promise<T | undefined> {
        for (const tag of tags) if (await this.has(\`\${tag}:\${id}\`)) return this.rows.get(id)?.value ?? undefined;
      }
      get size(): number { return [...this.rows].filter(([id]) => id > ${i}).length; }
    }`;
}
function work() { return ts.transpileModule(source, { compilerOptions: { target: "es5", module: "commonjs" } }).outputText; }
