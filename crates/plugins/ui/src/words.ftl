quadrille-press-a-key = press a key…
quadrille-keyboard-letters = 1234567890 qwertyuiop asdfghjkl' zxcvbnm-_.
quadrille-keyboard-shift = Shift
quadrille-keyboard-space = Space
quadrille-keyboard-erase = Erase
quadrille-keyboard-done = Done
quadrille-next = Next
