export const KINDS = [
  { name: "functional", title: "Functional", abbreviation: "FR" },
  { name: "non-functional", title: "Non-functional", abbreviation: "NFR" },
] as const;

/** The fields that `reqlens/requirements` and `classify --format json` have in common. */
export interface Requirement {
  /** From 1. */
  line: number;
  id: string | null;
  text: string;
  kind: (typeof KINDS)[number]["name"];
  categories: string[];
  subtype: string | null;
  /** The document's name inside an archive. */
  entry?: string;
}
