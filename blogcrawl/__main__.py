from blogcrawl.cli import main

main(prog_name="blogcrawl")
