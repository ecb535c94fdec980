import sys

from recipelint.cli import main

sys.exit(main())
