from hatspace.cli import main

main()
