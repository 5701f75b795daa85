format: 1
extends: maze
name: maze-hdu5094
title: Keys and doors (HDU 5094)
origin: HDU 5094
parameters: {no_way: "-1", repeated_edges: false}
