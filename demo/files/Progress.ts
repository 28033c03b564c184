/** Tells what is being done, and the share of it that is done (0 to 1) if that is known. */
export type Progress = (task: string, share?: number) => void;
