part: b
