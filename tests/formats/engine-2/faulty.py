from examples import draw as starter


class Textures(starter.Textures):
    def update(self, native, change, texture):
        native.write(change.data, (0, change.y, change.width, change.height))

    def dispose(self, native, texture):
        pass


class Target(starter.Target):
    def moderngl_engine(self, ctx):
        engine = starter.Engine(ctx)
        engine.close()
        engine.texture = Textures(ctx)
        return engine
