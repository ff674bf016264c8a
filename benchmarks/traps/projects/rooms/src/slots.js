// A slot is { start, end }, in minutes since midnight.
export const length = (slot) => slot.end - slot.start;

export const hourOf = (instant) => new Date(instant).getHours();
