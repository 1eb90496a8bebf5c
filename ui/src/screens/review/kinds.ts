import type { ReviewKind } from "../../api";
import { CornerLeftUp, Flag, MessageSquare, PenLine, Pin, type Icon } from "../../components/icons";

interface Wording {
  icon: Icon;
  name: string;
  /** What a case is that has one. */
  state: string;
  action: string;
  /** The label of its text. */
  reason: string;
}

export const KINDS: Record<ReviewKind, Wording> = {
  flag: { icon: Flag, name: "Flag", state: "Flagged", action: "Flag the case", reason: "Reason" },
  comment: {
    icon: MessageSquare,
    name: "Comment",
    state: "Has a comment",
    action: "Add the comment",
    reason: "Comment",
  },
  pin: { icon: Pin, name: "Pin", state: "Pinned", action: "Pin the case", reason: "What it shows (optional)" },
  override: { icon: PenLine, name: "Override", state: "Overridden", action: "Record the override", reason: "Reason" },
  withdrawal: { icon: CornerLeftUp, name: "Withdrawal", state: "Withdrawn", action: "Withdraw it", reason: "Reason" },
};
