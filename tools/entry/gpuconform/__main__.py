from gpuconform import main

main()
