from tussock.cli.main import main

main()
