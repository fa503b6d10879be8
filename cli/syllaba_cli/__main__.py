from syllaba_cli.main import main

main()
