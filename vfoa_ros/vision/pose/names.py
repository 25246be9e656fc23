"""The choices that commands and the node offer, apart from the code, which is slow to import."""

TRAINABLE = ('stiefelhagen1998', 'stiefelhagen1998-skin', 'no-mesh')
ESTIMATORS = ('default', 'mesh', *TRAINABLE)

USUAL_FOV = 60.0
"""Degrees from side to side, for Nao and for most webcams."""

FOV_RANGE = 2.0, 170.0
