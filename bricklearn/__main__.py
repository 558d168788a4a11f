from bricklearn.cli import main

main()
