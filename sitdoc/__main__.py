from sitdoc.cli import main

main()
