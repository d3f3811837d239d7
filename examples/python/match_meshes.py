"""Prints the target vertex of each source vertex, and writes both shapes in matching colours.

python match_meshes.py source.off target.off
"""

import sys

import numpy as np

import pcgm

source, target = map(pcgm.read_mesh, sys.argv[1:])
match = pcgm.match_shapes(source, target)
print(*match.map, sep="\n")

colours = (target.vertices - target.vertices.min(axis=0)) / np.ptp(target.vertices, axis=0)
pcgm.write_mesh("coloured_source.ply", source, match.carry(colours))
pcgm.write_mesh("coloured_target.ply", target, colours)
