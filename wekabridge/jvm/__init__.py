"""The only code that touches Java: start-up, schemes, transfer, learning and errors."""
