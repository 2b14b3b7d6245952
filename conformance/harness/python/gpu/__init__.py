"""Opens contexts and devices, and reads them back. `interface.Gpu` is what the profiles see."""
