import typer
from marabunta.cli.scenario import scenario
app=typer.Typer()
app.command()(scenario)
@app.command()
def x(): pass
def main(): app()
