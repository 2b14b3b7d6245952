"""The target that the samples in this directory were made from. It has a fault in each profile."""

from backends.targets.moderngl import ModernglTarget


class Engine(ModernglTarget):
    name = "my-engine"

    class Texture(ModernglTarget.Texture):
        id = property(lambda self: super().id.replace("texture", "image"))

        def get_dirty_region(self, since):
            return super().get_dirty_region(max(since, self.version - 1))

    class Scene(ModernglTarget.Scene):
        def mark_host_frame(self, name):
            pass

    def read_counters(self):
        counters = super().read_counters()
        return counters | {"gpu.uploadCalls": 2 * counters["gpu.uploadCalls"]}
