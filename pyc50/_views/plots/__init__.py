"""Pictures, drawn with matplotlib. `style` has what they share."""
