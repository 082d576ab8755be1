// The part of the chart library that the page uses.
export interface Instance {
  setOption(option: object, replace: boolean): void;
  on(event: "click", handler: (event: { dataIndex: number; seriesIndex: number; componentType: string }) => void): void;
  resize(): void;
  dispose(): void;
}
export function init(element: HTMLElement): Instance;
