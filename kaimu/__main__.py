from kaimu.cli import main

main()
