// The data that formats/report/data.cpp writes. Durations are microseconds, moments are Unix
// seconds, and a set is a position in `sets`.

interface ReportData {
  project: string;
  version: string;
  written_at: number;
  map: { commit: string; built_at: number };
  tests: TestData[];
  /** In path order. */
  files: FileData[];
  /** Each is how many tests to pass over, then how many to take, and so on. */
  sets: number[][];
  reasons: ReasonData[];
  /** Absent if the map has no coverage. */
  untested?: string[];
  selection?: SelectionData;
  runs: number;
  shadow: ShadowData;
  flaky: FlakyData[];
}

interface TestData {
  id: string;
  time?: number;
  /** Absent if it passed. */
  outcome?: string;
}

interface FileData {
  path: string;
  /** A position in `reasons`. */
  reason: number;
  selected: number;
  unmapped?: number;
  ties?: Record<string, number>;
}

interface ReasonData {
  code: string;
  message: string;
  cure: string;
  whole: boolean;
}

interface SelectionData {
  /** Absent for the checkout's change. */
  run?: { time: number; commit: string };
  /** Absent if none runs whole, and empty if everything does. */
  whole_suites?: string[];
  selected: number;
  total: number;
  selected_time: number;
  total_time: number;
  reasons: (ReasonData & { path: string })[];
  changes: ChangeData[];
  picks: PickData[];
}

interface ChangeData extends ReasonData {
  path: string;
  edit: string;
  tests: number;
}

interface PickData {
  id: string;
  reason: number;
}

interface ShadowData {
  /** Oldest first. */
  trials: TrialData[];
  runs: number;
  failing: number;
  would_have_passed: number;
  miss_bound?: number;
}

interface TrialData {
  time: number;
  commit: string;
  runs: number;
  all: Cost;
  selected: Cost;
  failures: number;
  misses: { suite: string; id: string; flaky: boolean }[];
}

interface FlakyData {
  id: string;
  runs: number;
  failures: number;
  last_failure: number;
  broken: boolean;
}

// What the page makes of it.

type Measure = "time" | "tests";
type Cost = Record<Measure, number>;
type Tone = "" | "good" | "warn" | "bad";
/** What is false or absent is left out. */
type Content = Node | string | false | null | undefined;

interface MappedFile extends Omit<FileData, "reason"> {
  reason: ReasonData;
  cost: Cost;
}

interface Row {
  name: string | Node;
  href?: string;
  note?: Content;
  mark?: Content;
  value?: Content;
}

interface Figure {
  label: string;
  value: string;
  note?: string;
  tone?: Tone;
  href?: string;
}

interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

interface Branch {
  /** "rest" stands for all that is too small to draw in a folder. */
  kind: "file" | "folder" | "rest";
  path: string;
  name: string;
  files: MappedFile[];
  weight: number;
}

interface Tile extends Branch, Box {
  /** Its files are drawn inside it. */
  isFrame: boolean;
}

interface Column {
  title: string;
  /** From the bottom up. */
  parts: { value: number; colour: string }[];
}

interface Chart {
  title: string;
  columns: Column[];
  top: number;
  topLabel: string;
  period: string[];
  legend: { colour: string; label: string }[];
}
