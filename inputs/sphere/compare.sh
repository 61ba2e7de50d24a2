#!/usr/bin/env bash
# Maps a hand and a cube to the sphere in two ways each, and measures and draws the maps in out/sphere.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
pliant=${PLIANT:-$root/build/release/bin/pliant}
shapes=$root/inputs/shapes
out=out/sphere
mkdir -p "$out"

map() { # shape, law
  "$pliant" sphere "$shapes/$1.obj" -o "$out/$1_$2.obj" --energy "$2" --texture checker >/dev/null
}

measure() { # shape, map
  echo "== $2"
  "$pliant" distortion "$shapes/$1.obj" "$2" --checker "$out/$(basename "$2" .obj).png"
}

# A conformal map keeps angles and shrinks the fingers; symmetric_dirichlet gives them room.
for law in conformal symmetric_dirichlet; do
  map hand "$law"
  measure hand "$out/hand_$law.obj"
done

# The central projection shears the cube toward its corners, and bends lines at its edges.
map cube conformal
measure cube "$out/cube_conformal.obj"
measure cube "$shapes/cube_central.obj"
