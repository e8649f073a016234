"""The search for winning shapes, which all variants share. What a shape is worth is up to each variant."""
