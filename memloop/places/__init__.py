"""Where a memory is: its checkout, its folders, its neighbours and which project it is of."""
