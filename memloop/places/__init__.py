"""Where a memory is: its checkout, its folders, its neighbours and which project it is of."""

from memloop.places.checkout import Checkout
from memloop.places.folder import Folder
