// What the page has, and this TypeScript does not know of.
declare const d3: any;

declare class DecompressionStream extends TransformStream {
  constructor(format: string);
}
