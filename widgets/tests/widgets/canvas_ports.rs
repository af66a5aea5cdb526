//! Nodes with ports, and the wires between them.
