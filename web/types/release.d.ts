// A release is one script, named by its content, that names all its other parts by their content.
// `release.js` provides the name of the current one, relative to the folder that holds memwalk.js.

/** What a release's script provides. A cached memwalk.js of any age may call it. */
export type Install = (loader: {
  /** What <mem-walk> has been defined as. */
  Shell: CustomElementConstructor & { observedAttributes?: string[] };
  /** The URL of the folder that holds memwalk.js. */
  base: string;
  /** The tag that loaded memwalk.js. */
  script: HTMLScriptElement | null;
}) => Adopt;

/** Turns a shell into the working element. */
export type Adopt = (element: HTMLElement) => void;

/** The parts that the page asks for by plain names, such as `editor.js` and `packs/java.json`. */
export interface Parts {
  /** Their URLs. */
  scripts: Record<string, string>;
  /** Their text. */
  files: Record<string, string>;
}
