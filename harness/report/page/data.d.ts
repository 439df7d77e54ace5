// What the page is given. Cases and groups are as in the JSON report: see docs/command-line.md.

type Verdict = "exact" | "gave_up" | "cut_short" | "wrong" | "crash" | "hang";
type Status = "pass" | "fail" | "xfail" | "xpass" | "error" | "unsupported";

/** From html.c. */
interface ReportData {
  cases: Case[];
  /** Worst first. */
  groups: Group[];
  /** Whose fault each blame is, in words. */
  blames: Record<string, string>;
  /** The errors that belong to no case. */
  problems: string;
}

/** Findings with one likely cause. */
interface Group {
  title: string;
  verdict: Verdict;
  traits?: string;
  /** The places of a case, and of a finding in it. */
  example: {case: number, finding: number};
}

interface Case {
  scenario: string;
  arch: string | null;
  unwinder: string;
  version?: string;
  status: Status;
  reason?: string;
  where?: string;
  /** How it falls short of the baseline. */
  news?: string;
  partial: boolean;
  stops: number;
  verdicts: Record<Verdict, number>;
  findings: Finding[];
  missed: {function: string, line: number, baseline?: string}[];
  reports?: string;
  hides?: string;
  without?: string;
  true_frames: number;
  recovered_registers: number;
  lost_registers: number;
  unjudged_registers: number;
  excused?: Record<string, number>;
  left_out: number;
  abandoned: number;
  not_judged?: number;
  repeats?: number;
  too_many_to_remember?: boolean;
}

interface Finding {
  function: string;
  name?: string;
  source?: string;
  library?: string;
  thread?: string;
  first_offset: number;
  last_offset: number;
  stops: number;
  verdict: Verdict;
  diagnosis: string;
  blame: string;
  /** Its place among the groups, from 1. */
  group: number;
  known: boolean;
  /** By --blame. */
  ignored?: boolean;
  explanation: string;
  side_by_side?: string;
  replay: string;
  news?: string;
  why?: string;
  link?: string;
}

/** A case's code and walks, from harness/run/samples.h. A stored shard may lack what is optional. */
interface Listing {
  /** The lines of all samples, each once. */
  lines: string[];
  /** In the order in which they first ran. */
  functions: ListedFunction[];
  /** How a `show` command begins, the options that chose the run's stops, and how it ends. */
  show?: string;
  stops?: string;
  launch?: string;
}

interface ListedFunction {
  /** Its symbol. */
  name: string;
  /** As people know it, if that differs. */
  label?: string;
  /** In no order. */
  code: [offset: number, instruction: string, rule: string][];
  walks: ListedWalks[];
}

/** The walks from one instruction that have one verdict and one set of findings. */
type ListedWalks = [
  offset: number,
  /** Only in a stored shard, whose `code` may lack it; else "". */
  instruction: string,
  verdict: Verdict,
  fails: boolean,
  count: number,
  /**
   * The first of them, as ranges of `lines` such as "7 2-5"; or "". Lines of one form feed divide
   * it into sections, of which the last four are the diagnosis, frames, slots and reads.
   */
  sample: string,
  /** Of that walk. */
  stop?: string,
  /** Places among the case's findings. */
  findings?: number[],
  /** The stop that must be walked before it, or true for all of the run's. */
  history?: string | true,
];
