//! Controllers on the canvas.
