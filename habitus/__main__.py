from habitus.cli.main import main

main()
