// These packages have no types of their own.
declare module "three";
declare module "three/tsl";
declare module "webgl-memory";
