// The types that several of the page's scripts share.

type Child = Node | string;

/** What a finding or a walk does to the run. --blame makes one ignored. */
type Standing = "passing" | "known" | "ignored" | "failing";

interface Outcome {
  standing: Standing;
  verdict: Verdict;
}

/** The overview, if it is empty; else a case, and perhaps an instruction or a finding in it. */
type Place = {
  scenario?: string,
  arch?: string,
  unwinder?: string,
  /** A function, and perhaps an offset. */
  at?: string,
  /** Which of the functions of that name, if not the first. */
  nth?: string,
  finding?: string,
};

/** A place, and the value of each filter that is set. */
type Address = Place & Record<string, string | undefined>;

/** A case that passes the filters, with those of its findings that do. */
interface Match {
  test: Case;
  findings: Finding[];
}

interface Found {
  test: Case;
  finding: Finding;
}

/** ListedWalks, unpacked. Its findings are worst first. */
interface Walks extends Outcome {
  count: number;
  sample: string;
  stop?: string;
  history?: string | true;
  findings: Finding[];
}

interface Instruction {
  offset: number;
  text: string;
  rule: string;
  /** Worst first. */
  walks: Walks[];
}

interface Position {
  code: Code;
  instruction: Instruction;
}
