/** A value for each control, by name. */
type State = Record<string, any>;

/** What `Control.description` gives. */
interface Control {
  kind: "slider" | "switch" | "choice" | "signs" | "points" | "seed" | "presets";
  name: string;
  label: string;
  default: any;
  values: any[];
  names: string[];
  symbols: string[];
  panel: number;
  count: number[];
  step: number;
  along: "x" | "y" | null;
  presets: Record<string, any>;
  /** Whether it has only its `values`, as with no kernel. */
  limited?: boolean;
}

interface Description {
  name: string;
  controls: Control[];
}

/** `box` is left, bottom, width and height; `x` and `y` are the values at equal steps across it. */
interface Panel {
  box: number[];
  x: number[];
  y: number[];
}

interface Background {
  id: string;
  svg: string;
  size: number[];
  panels: Panel[];
}

interface Frame {
  text: string;
  /** With either of these, a frame has only its text. */
  failed?: string;
  interrupted?: boolean;
  svg: string;
  background: string;
  curves: { name: string; panel: number; at: number[][] }[];
  handles: Record<string, { panel: number; at: number[][]; along: "x" | "y" }>;
}

/** Frames for the first of the states asked for. `time` is the seconds that they took to draw. */
interface Batch {
  frames: Frame[];
  backgrounds: Record<string, Background>;
  time: number;
}

interface FrameRequest {
  states: State[];
  narrow: boolean;
  known: string[];
}

/** Where frames come from. */
interface Source {
  ask(request: FrameRequest): Promise<Batch>;
}

/** What a control or a handle may do to its figure. */
interface Actions {
  state(): State;
  /** `next` are the values to prepare after it. */
  set(name: string, value: any, next?: any[]): void;
  /** Fetch the frames for these values of the control, or else for those within reach. */
  prepare(control: Control, values?: any[]): void;
  drawn(): boolean;
}
