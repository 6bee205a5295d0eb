from civtools.cli.main import main

main()
