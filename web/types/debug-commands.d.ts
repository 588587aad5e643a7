import type { RunLimits } from './machine-commands.js';
import type { Empty, Need, Slice } from './protocol.js';
import type { Address, Status } from './snapshot.js';

declare module './machine-commands.js' {
  interface StartOptions {
    /** Step into code from system headers too, such as `std::vector`'s. Their names are absolute. */
    libraryHeaders?: boolean;
  }
}

export type Move =
  | { action: 'step' | 'over' | 'back'; unit: 'line' | 'instruction' }
  | { action: 'out' | 'continue' | 'reverse-continue' | 'restart' }
  /** `seek` and `finish` ignore breakpoints and findings on the way. `past` is as in `timeline`. */
  | { action: 'seek'; step: number; past?: number }
  | { action: 'finish' }
  /** Goes back to the step after the latest write to these bytes. */
  | { action: 'last-write'; address: Address; size: number };

export interface Progress {
  /** After `budget` or `need` the move is unfinished: send `resume` or `interrupt`. */
  stop:
    | 'done'
    | 'breakpoint'
    | 'watchpoint'
    | 'finding'
    | 'start'
    | 'end'
    | 'never-written'
    | 'budget'
    | 'need';
  need?: Need;
  /** With `watchpoint`: the indexes of the ranges that the step wrote to. */
  written?: number[];
  /** With `done`: the move was given up at this limit of the `start` command. */
  limit?: keyof RunLimits;
  step: number;
  status: Status;
}

export interface WatchedRange {
  address: Address;
  size: number;
  /** For a local: writes count only while this frame is live, since other calls reuse its bytes. */
  frame?: { function: string; base: Address };
}

export interface TimelineMark {
  step: number;
  kind: 'malloc' | 'free' | 'finding' | 'gc';
}

export interface Instruction {
  address: Address;
  bytes: string;
  text: string;
  line?: number;
  /** The function or variable that an operand refers to. */
  comment?: string;
  current?: boolean;
}

export interface DebugCommands {
  /** `budget` bounds the instructions of one request, so that the worker keeps listening. */
  move: { request: Move & { budget: number }; reply: Progress };
  resume: { request: Slice; reply: Progress };
  /** Gives up an unfinished move, and stays where it got to. */
  interrupt: { request: Empty; reply: Progress };
  /** Replaces all breakpoints. Each moves down to the next line with code, or is dropped. */
  breakpoints: {
    request: { lines: { file: string; line: number }[] };
    reply: { lines: { file: string; line: number }[] };
  };
  /** Replaces all watchpoints. */
  watchpoints: { request: { ranges: WatchedRange[] }; reply: Empty };
  /** The program's own source files, named as in snapshots, and their lines with code. */
  sources: { request: Empty; reply: { files: { name: string; lines: number[] }[] } };
  /** The current function, or a window around the current instruction. */
  disassemble: {
    request: { syntax: 'intel' | 'att' };
    reply: { function: string; instructions: Instruction[] };
  };
  /**
   * `steps` is the furthest step reached, and `past` how many instructions, or in Java bytecodes of
   * the program's own, the run stands beyond its current step. Marks are thinned to at most `limit`.
   */
  timeline: {
    request: { limit: number };
    reply: {
      steps: number;
      past: number;
      complete: boolean;
      marks: TimelineMark[];
      historyBytes: number;
    };
  };
  /** Chooses the thread that steps next (0: any). What had been recorded after this step is forgotten. */
  'select-thread': { request: { thread: number }; reply: Empty };
}
