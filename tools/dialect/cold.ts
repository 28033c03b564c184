import * as as from "assemblyscript";
import { BULKY_FUNCTIONS } from "./bulky.js";
import { commentOn } from "./syntax.js";

const FILE_PRAGMA = /^\/\/ @cold-all\b/m;
const TAG = /@cold\b/;

const isCold = ({ declaration }: as.Function): boolean =>
  TAG.test(commentOn(declaration)) || FILE_PRAGMA.test(declaration.range.source.text);

const isBulky = ({ prototype }: as.Function): boolean =>
  BULKY_FUNCTIONS.includes(prototype.internalName.replace(/<.*>/, "<*>"));

/**
 * Makes cold code call the `BULKY_FUNCTIONS`, which are inlined everywhere else. A function is cold if its comment has
 * `@cold` or its file has the line `// @cold-all`, and so is all that is inlined into it.
 */
export function installColdCalls(): void {
  const compiler = as.Compiler.prototype;
  // eslint-disable-next-line @typescript-eslint/unbound-method -- It is called on its compiler below.
  const { makeCallInline } = compiler;
  compiler.makeCallInline = function (this: as.Compiler, callee, operands, self = 0, isDropped = false) {
    if (!isBulky(callee) || ![this.currentFlow.targetFunction, ...this.inlineStack].some(isCold))
      return makeCallInline.call(this, callee, operands, self, isDropped);
    callee.decoratorFlags &= ~as.DecoratorFlags.Inline;
    const call = this.makeCallDirect(callee, [...(self ? [self] : []), ...(operands ?? [])], callee.declaration);
    callee.decoratorFlags |= as.DecoratorFlags.Inline;
    return call;
  };
}
