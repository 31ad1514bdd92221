// The types of what the game's module gives the page. Their methods are described in ../src/browser.

export interface Glue {
  default(options: { module_or_path: WebAssembly.Module }): Promise<{ main(count: 0, arguments: 0): number }>;
  prepare(): void;
}

export interface HeadlessRun {
  step(): void;
}

export interface Host {
  frame(width: number, height: number, scale: number): boolean;
  hiddenFrame(): void;
  isInMatch(): boolean;

  key(code: string, isDown: boolean): boolean;
  typeText(text: string): void;
  compose(text: string): void;
  shortcut(letter: string): void;
  repeatKey(code: string): void;
  point(x: number, y: number): void;
  leave(): void;
  wheel(x: number, y: number): void;
  releaseAll(): void;
  touch(id: number, x: number, y: number): void;
  lift(id: number, isCancelled: boolean): void;
  useTouch(): void;
  setSafeArea(left: number, top: number, right: number, bottom: number): void;

  setFocus(hasFocus: boolean): void;
  setFullscreen(fullscreen: boolean): void;
  keepSettings(): void;
  paste(text?: string, cause?: string): void;
  moveMouse(x: number, y: number): void;
  pad(id: number, buttons: Float32Array, axes: Float32Array): void;
  unplugPad(id: number): void;

  slots(): string[];
  slotOfFile(name: string): string | undefined;
  importSave(slot: string, name: string, bytes: Uint8Array): string | undefined;
}
