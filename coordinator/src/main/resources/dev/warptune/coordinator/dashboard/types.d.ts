// The documents of the Java package `dashboard`, as far as the page reads them. Parameters' values are always text.
type Config = Record<string, string>;
type Child = Node | string | number | false | null | undefined | Child[];

interface View {
  node: HTMLElement;
  refresh(): Promise<void>;
}
/** A part of a campaign's page. It is shown its target at first, and again when that has new results. */
interface Tab {
  node: HTMLElement;
  show(target: Target, campaign: Campaign): Promise<void>;
}

interface Provenance {
  replayed: boolean;
  imported_from?: string | null;
}
interface Resources {
  registers: number;
  spill_store_bytes: number;
  spill_load_bytes: number;
  local_bytes: number;
  shared_bytes: number;
  occupancy: number;
}
interface Choice {
  config: Config;
  time_us: number;
  interval_us: [number, number];
  metrics: Record<string, number>;
  energy_uj?: number;
  resources?: Resources;
}
interface Verdict {
  best: Choice;
  ties: Choice[];
  baseline: Choice | null;
  faster_than_baseline: boolean;
  finalists: number;
}

interface RunTarget extends Provenance {
  device: string;
  size: Config;
  stage: string;
  planned: number | null;
  done: number;
  passed: number;
  best_us: number | null;
  baseline_us: number | null;
}
interface Run {
  id: string;
  name: string;
  state: string;
  created: string;
  objective: string;
  waiting: string[];
  targets: RunTarget[];
}
interface Target extends Provenance {
  key: string;
  revision: string;
  run: string;
  objective: string;
  device: string;
  arch: string;
  size: Config;
  driver: string;
  compiler: string;
  verdict: Verdict | null;
  warnings: string[];
  stop: { message: string } | null;
}
interface Campaign {
  runs: Run[];
  targets: Target[];
}
interface Lender extends Provenance {
  id: string;
  host: string;
  label: string;
  device: string;
  arch: string;
  driver: string;
  compiler: string;
  state: string;
  jobs: number;
  fault: string | null;
}

interface Coded<T> {
  values: T[];
  codes: number[];
}
interface Variants {
  parameters: { name: string; column: Coded<string> }[];
  time_us: (number | null)[];
  status: Coded<string>;
  energy_uj: Coded<number>;
  message: Coded<string>;
  resources: Coded<Resources>;
  taken: Coded<{ card: string; finalist: boolean; throttled: boolean }>;
}
/** The variants that share a value of a parameter, or one of some neighbouring values. */
interface Group {
  label: string;
  filter: string | null;
}

interface Extent {
  x: number;
  y: number;
  z: number;
}
interface Side {
  role: string;
  config: Config;
  time_us: number | null;
  interval_us: [number, number] | null;
  launch: { grid: Extent; block: Extent } | null;
  resources: Resources | null;
  occupancy_limits: string[] | null;
  bandwidth_gb_s: number | null;
  of_peak: number | null;
  steps?: { step: number; function: string; launches: number; share: number }[];
}
interface Influence {
  parameter: string;
  finding: string;
  share: number;
  factor: number;
  factor_at_winner: number | null;
  follows: string | null;
  changes_registers: boolean;
}
interface Case {
  when: string;
  factor: number;
  best: string;
}
interface Interaction {
  first: string;
  second: string;
  share: number;
  strongest: Case;
  weakest: Case;
}
interface Explanation {
  parameters: Influence[];
  interactions: Interaction[];
  compared: Side[];
  identical_code: boolean | null;
  peak_gb_s: number | null;
}

interface Cell {
  device: string;
  status: string | null;
  time_us: number | null;
  slowdown: number | null;
  screened: boolean;
}
interface Shared {
  config: Config;
  worst_slowdown: number;
  devices: Cell[];
}
interface Comparison {
  objective: string;
  size: Config;
  devices: (Provenance & { device: string; arch: string; confirmed: boolean; best: Choice })[];
  cells: Cell[][];
  portable: Shared | null;
  cover: { within_percent: number; fewest: boolean; configs: Shared[] };

  warnings: string[];
}

/** The config that a size gets when the sizes share the fewest. */
interface SizeChoice extends Provenance {
  arch: string;
  size: Config;
  config: Config;
  worst_slowdown: number;
  within: { percent: number; configs: number };
}

interface Answers {
  sizes: SizeChoice[];
  compare: Comparison;
  cards: { device: string; card: string; slowdown: number }[];
  campaigns: Run[];
  campaign: Campaign;
  workers: Lender[];
  variants: Variants;
  explain: Explanation;
}

declare var trustedTypes:
  | { createPolicy(name: string, rules: { createHTML(text: string): string | null }): unknown }
  | undefined;
